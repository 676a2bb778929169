//! The encoder on an invented model, a stand-in for the hub, and the real models.

mod hub;
mod invented;
mod loading;
mod real;
