"""The Django app: tables, the rules over them, and the doors onto those rules."""
