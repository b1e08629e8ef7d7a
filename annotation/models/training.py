"""Gold draws and training rounds."""
