"""What the model reads beside its premise: the claim, its notes and its marks. For checking and tuning."""
