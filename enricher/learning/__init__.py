"""What is learnt from many documents: boilerplate, shared subjects, variants and labels."""
