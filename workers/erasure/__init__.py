"""Remove a note or a text from everything that reflect keeps."""
