"""The tasks that are only for Dice of Destiny. Nothing else in the command line imports a particular game."""
