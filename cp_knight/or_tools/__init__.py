"""Running CP-SAT, whatever the model. Nothing here knows what a tour is.

runner           one search, in a thread of its own
parameters       our settings for each kind of search
user_parameters  the user's, checked
messages         a model as a protobuf message, and copies of its constraints
"""
