// Safe deferred destruction for any engine. Needs only the standard library.
#pragma once

#include <fenceline/lifetime/deletion_queue.hpp>
#include <fenceline/lifetime/pool.hpp>
#include <fenceline/lifetime/unique_handle.hpp>
