// Text attributes and the mapping of a virtual dataset lie in HDF5's global heap, the one part of
// a table without a checksum of its own. The library trusts what it finds there, and one altered
// bit can crash it or send it into an endless loop. So the heap is read here, with bounds.
//
// The layouts are those of the HDF5 File Format Specification, version 3.
#pragma once

#include <string>

#include "table/hdf5.hpp"

namespace nimsweep::hdf5 {

/// The value of an attribute that is one string of variable length. Needs the lock.
std::string heap_text(const File& file, const Handle& attribute);

/// Call it before opening a dataset that may be virtual. Throws Failure if its mapping is damaged.
void check_virtual_mapping(const File& file, const std::string& dataset);

}  // namespace nimsweep::hdf5
