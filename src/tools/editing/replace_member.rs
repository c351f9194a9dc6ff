use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Outcome, Target};
use crate::broker::editing::replace;
use crate::model::Result;
use crate::tools::{Effect, Request, Tool};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    #[schemars(extend("as" = "content"))]
    pub member_code: String,
    #[serde(flatten)]
    pub target: Target,
}

pub struct ReplaceMember;

impl Tool for ReplaceMember {
    const NAME: &str = "replace_member";
    const DESCRIPTION: &str = "Replace one declaration, selected as in get_source, with memberCode: all of it, with its \
        decorators and keywords, at any indentation. Its doc comment stays unless the code brings one. expectedHash \
        (get_source's sourceHash) or expectedText guards against a change since the read. The reply names the callers at risk.";
    const EFFECT: Effect = Effect::Destroys;
    type Args = Args;
    type Output = Outcome;

    fn run(args: &Args, request: &Request<'_>) -> Result<Outcome> {
        args.target.edit_symbol(request, |snapshot, selector, symbol| {
            replace(snapshot, request.backends, args.target.guards().one_part(selector, &symbol)?, &args.member_code)
        })
    }
}
