"""The players' side: seats, their proposals, and what a hero's page offers."""
