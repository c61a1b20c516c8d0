"""The important-word tagger and the generator, as they run."""
