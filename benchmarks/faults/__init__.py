"""Label from many clients while Lockhorn's processes are killed and its disk is filled."""
