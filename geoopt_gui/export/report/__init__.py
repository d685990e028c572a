"""The Word report. Chapters give plain blocks, which `writing` sets on A4 pages."""
