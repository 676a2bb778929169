//! Structs with named fields that a saved scorer holds as plain lists.
//!
//! The order in which a call of these macros names the fields is part of the saved format.

/// Makes serde write and read a struct as the tuple of the listed fields.
macro_rules! saved_as_tuple {
    ($name:ident { $($field:ident),+ $(,)? }) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serde::Serialize::serialize(&($(&self.$field,)+), serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let ($($field,)+) = serde::Deserialize::deserialize(deserializer)?;
                Ok(Self { $($field),+ })
            }
        }
    };
}

/// Lets a struct of `f64` fields serve as a vector: adds `LEN`, `to_array` and `from_array`, and saves it as that
/// array.
macro_rules! saved_as_vector {
    ($name:ident { $($field:ident),+ $(,)? }) => {
        impl $name {
            pub const LEN: usize = [$(stringify!($field)),+].len();

            #[inline]
            pub fn to_array(self) -> [f64; Self::LEN] {
                [$(self.$field),+]
            }

            #[inline]
            pub const fn from_array([$($field),+]: [f64; Self::LEN]) -> Self {
                Self { $($field),+ }
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serde::Serialize::serialize(&self.to_array(), serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                serde::Deserialize::deserialize(deserializer).map(Self::from_array)
            }
        }
    };
}

pub(crate) use {saved_as_tuple, saved_as_vector};
