"""The pages. Each module lists its own routes, which `urls` gathers."""
