#pragma once

class QMenu;

namespace lamella {

class MemoryPage;

// Each item asks for a name, and hands it to the page, which owns the menu.
QMenu* memoryOpenMenu(MemoryPage& page);
QMenu* memoryExportMenu(MemoryPage& page);

} // namespace lamella
