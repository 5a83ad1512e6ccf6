/// Makes `App::call` and `typescript_bindings` from one list of commands, each a method of `App`.
macro_rules! commands {
    ($($(#[doc = $doc:literal])* $name:ident($($argument:ident: $kind:ty),*) -> $result:ty;)+) => {
        impl $crate::App {
            /// Runs a command with the person's rights.
            pub async fn call(
                &self,
                name: &str,
                arguments: serde_json::Value,
            ) -> sluice_types::Result<serde_json::Value> {
                use sluice_types::{Code, Context, Error};
                match name {
                    $(stringify!($name) => {
                        #[derive(serde::Deserialize)]
                        struct Arguments { $($argument: $kind),* }
                        let Arguments { $($argument),* } = serde_json::from_value(arguments)
                            .context(Code::BadInput, format_args!("Bad arguments for {name}"))?;
                        let result: $result = Box::pin(self.$name($($argument),*)).await?;
                        serde_json::to_value(result).context(Code::Internal, "Cannot encode the result")
                    })+
                    _ => Err(Error::new(Code::NotFound, format!("There is no command named {name}."))),
                }
            }
        }

        pub fn typescript_bindings() -> String {
            let mut bindings = $crate::bindings::Bindings::new();
            bindings.declare::<$crate::views::AppEvent>();
            $(
                let arguments: &[String] =
                    &[$(format!("{}: {}", stringify!($argument), bindings.declare::<$kind>())),*];
                let result = bindings.declare::<$result>();
                bindings.command(&[$($doc),*], stringify!($name), arguments, &result);
            )+
            bindings.finish()
        }
    };
}

pub(crate) use commands;
