"""What every importer uses: the file that is read, and the sheet that is built."""
