"""Short, sourced summaries of news stories."""
