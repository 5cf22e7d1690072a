"""The endpoint's two doors, Converse and Messages, and the translation between them."""
