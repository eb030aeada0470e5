#pragma once

#include "haliflow/brox.h"
#include "haliflow/device.h"
#include "haliflow/error.h"
#include "haliflow/farneback.h"
#include "haliflow/flow.h"
#include "haliflow/flow_report.h"
#include "haliflow/frames.h"
#include "haliflow/image.h"
#include "haliflow/io.h"
#include "haliflow/tvl1.h"
#include "haliflow/warper.h"
