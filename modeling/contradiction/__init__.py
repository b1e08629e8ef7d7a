"""Whether two comments contradict. See `classifier`, `training` and `scores`, and for comparison
`nli` and `language_model`."""
