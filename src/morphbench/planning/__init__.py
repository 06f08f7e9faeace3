"""From a validated study to the jobs that it needs. Nothing here opens a data file."""
