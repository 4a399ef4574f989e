"""What a report shows, and its charts. Nothing here knows of folders or commands."""
