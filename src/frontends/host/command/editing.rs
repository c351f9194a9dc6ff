//! The commands that edit.

use serde::Serialize;

use super::{Printer, requests};
use crate::edits::Position;
use crate::frontends::command_line::{Edit, Editing, Output};
use crate::frontends::socket::wire::Printed;
use crate::model::{Error, Result};
use crate::tools::editing::delete_member::{self, DeleteMember};
use crate::tools::editing::insert_member::{self, InsertMember};
use crate::tools::editing::rename_symbol::{self, RenameSymbol};
use crate::tools::editing::replace_member::{self, ReplaceMember};
use crate::tools::editing::{Outcome, Target};
use crate::tools::{Answer, Selection, Tool, checked};
use crate::workspace::decode;

impl Edit {
    pub(super) fn editing(&self) -> &Editing {
        let (Self::Replace(editing)
        | Self::Insert { editing, .. }
        | Self::Delete { editing, .. }
        | Self::Rename { editing, .. }) = self;
        editing
    }
}

/// A guess at its encoding could write what was not meant.
fn code_in(stdin: &[u8]) -> Result<String> {
    let text = decode("stdin", stdin.to_vec(), None, None).ok().filter(|text| !text.is_guessed());
    let unreadable =
        || Error::invalid("memberCode", "the code on stdin is not valid Unicode").suggest("Save it as UTF-8.");
    Ok(text.ok_or_else(unreadable)?.as_str().to_owned())
}

impl Printer<'_> {
    pub(super) fn edit(&self, edit: &Edit, stdin: &[u8]) -> Result<Printed> {
        let Editing { selection, index, expect, dry_run, json, repo } = edit.editing();
        let output = Output { json: *json, skip: None, take: None, repo: repo.clone() };
        let mut target = Target {
            selection: requests::selection(selection, &output, self.broker),
            declaration_index: *index,
            expected_text: None,
            expected_hash: expect.clone(),
            apply_changes: Some(!dry_run),
        };
        Ok(match edit {
            Edit::Replace(_) => {
                self.carry_out::<ReplaceMember>(&replace_member::Args { member_code: code_in(stdin)?, target })
            }
            Edit::Insert { position, .. } => {
                let path = requests::from_here(&selection.symbol, &output, self.broker);
                let is_file = self
                    .broker
                    .locate(repo.as_deref(), &path)
                    .is_ok_and(|(repo, path)| repo.root.absolute(&path).is_file());
                if *position == Position::End && is_file && selection.file.is_none() {
                    target.selection = Selection { file_path: Some(path), repo: repo.clone(), ..Selection::default() };
                }
                self.carry_out::<InsertMember>(&insert_member::Args {
                    member_code: code_in(stdin)?,
                    position: *position,
                    target,
                })
            }
            Edit::Delete { force, .. } => {
                self.carry_out::<DeleteMember>(&delete_member::Args { force: *force, target })
            }
            Edit::Rename { new_name, unsettled, .. } => self.carry_out::<RenameSymbol>(&rename_symbol::Args {
                new_name: new_name.clone(),
                unsettled: *unsettled,
                target,
            }),
        })
    }

    /// A preview has only its diff on stdout, so that it can be piped.
    fn carry_out<T: Tool<Args: Serialize, Output = Outcome>>(&self, args: &T::Args) -> Printed {
        match self.toolbox(self.budget()).ask::<T>(checked::<T>(args), self.caller) {
            Ok(reply) if !reply.output.applied && !self.prints_json => {
                let (mut diff, mut remarks) = (self.pen(), self.pen());
                reply.output.render_diff(&mut diff);
                reply.output.render_summary(&mut remarks);
                reply.render_remarks(&mut remarks);
                Printed { stdout: diff.finish(), stderr: remarks.finish(), ..Printed::default() }
            }
            Ok(reply) => self.show(&reply),
            Err(error) => self.show(&error),
        }
    }
}
