"""What any sheet is: its shape, its entries, and drafts of changes to it. No game is named here."""
