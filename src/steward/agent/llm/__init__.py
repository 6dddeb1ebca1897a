"""The model's two jobs: to fill an intent, and to write SQL where no intent fits."""
