"""From overrides to a typed spec, and from the spec to objects."""
