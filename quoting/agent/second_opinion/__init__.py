"""A small local classifier that reads a request without seeing any model's answer.

It works in two steps. Linear scores on n-grams find each job and the word that names it. Then one
set of weights, shared by all jobs, reads the words around that one: is it asked for, how many, and
who supplies the part. So « la cassette est encore bonne » teaches as much of any other part.
"""
