"""Files: where they are, finding and opening sheets, the journal and the commit."""
