"""One file that holds every table and every stored file. docs/backups.md gives its format."""
