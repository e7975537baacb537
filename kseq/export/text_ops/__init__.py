"""The tokenizer and the detokenizer, in ops that every runtime has."""
