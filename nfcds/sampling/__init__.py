"""The one sampling loop, and the filters, schedules and random streams that it runs on."""
