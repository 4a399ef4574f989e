"""What people look at: progress, tables, figures, HTML and W&B."""
