//! Affective States Modelling, and the reef.
