"""Languages, sentences and words, with exact offsets."""
