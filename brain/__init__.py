"""The agent's memory and the habits that it proposes to learn, without Django.

`writer.Writer` is the only thing that touches the folder. Everything else is a pure function of a
`snapshot.Snapshot` or of journal entries. Times are aware, in the workshop's zone, and passed in.
"""
