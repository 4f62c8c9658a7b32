"""Between text and values: options and model files, tours, board drawings and pictures."""
