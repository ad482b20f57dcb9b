"""Methods for the linear systems in I - Q, where Q holds the chances of the steps between transient states."""
