"""The immediate-mode toolkit: context, layout, theme and widgets."""
