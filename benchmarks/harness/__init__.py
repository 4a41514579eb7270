"""Starts the broker, the driver and the engines, and turns their figures into ratios and a chart."""
