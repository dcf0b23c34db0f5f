#pragma once

#include "analysis/edits.h"
#include "cli/command.h"
#include "hub/hub.h"
#include "session/session.h"

#include <memory>
#include <vector>

// The options that several commands share: which model, where it runs, and how it is edited.
namespace lamella::cli {

Options modelOption(Presence presence = Presence::Required);
/// Downloads the model if it has to.
std::unique_ptr<ModelSource> openModelSource(const Arguments& arguments, ModelFiles files);
std::shared_ptr<const Model> openModel(const Arguments& arguments, TokenizerNeed need);

Options deviceOptions();
SessionOptions readDeviceOptions(const Arguments& arguments);
/// Refuses an input of `inputTokens` that is past the context, as `startSession` does before it loads.
SessionOptions withRoomFor(std::size_t inputTokens, const Model& model, const SessionOptions& options);
Session startSession(std::shared_ptr<const Model> model, const SessionOptions& options,
                     std::size_t inputTokens = 0);

/// For people: the device's name, and how a split model is shared.
std::string whereItRuns(const Session& session);

Options editOptions();
/// `L.H`, as the edit that switches that head off.
ModelEdit parseHead(const std::string& option, const std::string& typed);
/// For `editedSequence`.
ModelEdits readEdits(const Arguments& arguments);

} // namespace lamella::cli
