"""The arms' part of the reference controller: taking, showing and carrying a load."""
