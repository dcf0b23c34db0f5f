#pragma once

#include "library/library.h"

#include <QColor>

// What the library's views say of an entry.
namespace lamella {

/// As models are named: "135M", "8.0B".
QString roundParametersText(std::uint64_t parameters);

QString titleOf(const LibraryEntry& entry);
/// Its store and publisher, or its folder.
QString sourceOf(const LibraryEntry& entry);
/// For example "8.0B · Q4_K_M · 4.58 GiB", as far as it is known.
QString factsOf(const LibraryEntry& entry);
QString captionOf(EntryAction action);

/// Two or three words.
QString verdictOf(const MachineFit& fit);
/// A sentence with its figures.
QString explanationOf(const MachineFit& fit, const ModelSpec& spec);
QColor colorOf(const MachineFit& fit);

} // namespace lamella
