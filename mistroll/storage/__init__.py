"""Files: finding, reading and editing sheets; the campaign, the journal and the commit."""
