"""Legend in the Mist."""
