"""The preview scenes of the studio's panels."""
