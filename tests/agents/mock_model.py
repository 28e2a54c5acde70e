from tools.recording.mock_model import MockModel as MockModel
