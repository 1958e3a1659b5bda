"""Dice: where faces come from, their exact odds, sampling, and dice notation."""
