//! The language of the commands for learners.

use sandtide_text::Locale;

#[derive(clap::Args)]
pub struct Lang {
    /// The language to speak. The Korean is model-written [default: the system's]
    #[arg(long, value_name = "LANG", value_parser = ["en", "ko"], ignore_case = true)]
    lang: Option<String>,
}

impl Lang {
    pub fn adopt(&self) {
        let tag = self.lang.clone().or_else(sys_locale::get_locale);
        Locale::of_tag(&tag.unwrap_or_default()).adopt();
    }

    /// What a program reads must not depend on where it runs.
    pub fn adopt_unless(&self, is_for_program: bool) {
        if self.lang.is_some() || !is_for_program {
            self.adopt();
        }
    }
}
