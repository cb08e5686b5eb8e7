#show answers/1.
