"""The page that every command's results open in. It needs no server and no network."""
